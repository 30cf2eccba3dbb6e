import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);
import{createHash}from"node:crypto";function digestOf(value){return createHash("sha256").update(JSON.stringify(value)).digest("hex")}export{digestOf};
