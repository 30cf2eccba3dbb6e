import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);
import{require_dist}from"./chunk-JJXFM6I2.js";import"./chunk-KO6KYEE6.js";export default require_dist();
