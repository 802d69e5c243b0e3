// Serves `dist/` to this machine alone. `PORT` chooses the port.

import { createServer } from "node:http";
import sirv from "sirv";

const port = Number(process.env.PORT ?? 8000);
createServer(sirv("dist", { dev: true, etag: true, brotli: true, gzip: true }))
  .on("error", (error) => {
    console.error(`cannot serve on port ${port}: ${error.message}; set PORT to another`);
    process.exit(1);
  })
  .listen(port, "127.0.0.1", () => console.log(`The playground is at http://localhost:${port}/`));
