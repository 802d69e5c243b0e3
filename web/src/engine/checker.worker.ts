import * as bindings from "../../generated/checker.js";
import { serve } from "./worker";

serve(bindings);
