import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);
import{parseCommand}from"./chunk-AYAZOKQK.js";import"./chunk-2TPOI5BW.js";import"./chunk-N2BEAITN.js";import"./chunk-ZP4N4BXJ.js";import"./chunk-KO6KYEE6.js";export{parseCommand};
