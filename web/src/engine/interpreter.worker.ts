import * as bindings from "../../generated/interpreter.js";
import { serve } from "./worker";

serve(bindings);
