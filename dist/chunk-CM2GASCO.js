import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);
function memo(compute){let known=new Map;return key=>(known.has(key)||known.set(key,compute(key)),known.get(key))}export{memo};
