import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);
