import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);
import{creator,rules}from"./chunk-CKBJXHKH.js";import"./chunk-KO6KYEE6.js";export{creator,rules};
