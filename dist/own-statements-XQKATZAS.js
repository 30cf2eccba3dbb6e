import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);
import{ownStatements}from"./chunk-N2BEAITN.js";import"./chunk-ZP4N4BXJ.js";import"./chunk-KO6KYEE6.js";export{ownStatements};
