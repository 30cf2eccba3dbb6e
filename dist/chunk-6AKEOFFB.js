import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);
var CRASHED="The process ended before the file was finished.";function testKey({kind,file,name}){return`${kind}\0${file}\0${name}`}export{CRASHED,testKey};
