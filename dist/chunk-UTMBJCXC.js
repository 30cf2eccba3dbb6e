import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);
import{readFileSync}from"node:fs";import path from"node:path";function distDir(){return process.env.PAIR_VERIFY_DIST??import.meta.dirname}function product(){let{version,build}=JSON.parse(readFileSync(path.join(distDir(),"package.json"),"utf8"));return{version,build}}export{distDir,product};
