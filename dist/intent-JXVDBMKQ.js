import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);
import{declaredBreaks,declaresBreak,keepsBehaviour,ownWords}from"./chunk-JCC3ALVE.js";import"./chunk-K4GWWLAF.js";import"./chunk-N2BEAITN.js";import"./chunk-ZP4N4BXJ.js";import"./chunk-KO6KYEE6.js";export{declaredBreaks,declaresBreak,keepsBehaviour,ownWords};
