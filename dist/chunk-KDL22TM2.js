import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);
function testKey({kind,file,name}){return`${kind}\0${file}\0${name}`}export{testKey};
