import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);
var UNITS={memoryMb:"MB of memory",processes:"processes and threads",diskMb:"MB of disk",commandSeconds:"seconds for a command"},NOTICE=/\nPair Verify stopped this at (the operator's limit of [\w. ]+)\.\n$/,LIMIT_REMEDY="Ask whoever runs Pair Verify to raise this limit, or make the command need less. A policy cannot lift it.";function stoppedAt(limit,limits,outcome){let notice=`
Pair Verify stopped this at the operator's limit of ${limits[limit]} ${UNITS[limit]}.
`;return{...outcome,exitCode:void 0,timedOut:!0,output:outcome.output+notice}}function limitHit({timedOut,output}){return timedOut?NOTICE.exec(output.slice(-200))?.[1]:void 0}export{LIMIT_REMEDY,stoppedAt,limitHit};
