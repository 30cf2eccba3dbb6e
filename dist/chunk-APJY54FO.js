import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);
var MEMBER="a pull request of the group";function groupStatement(members){let[only]=members;if(only&&members.length===1)return only;let texts=members.map(({title="",description=""})=>`${title}

${description}`);return{title:`${members.length} pull requests`,description:texts.join(`

`),issues:[...texts.map(text=>({name:MEMBER,text})),...members.flatMap(({issues=[]})=>issues)]}}export{MEMBER,groupStatement};
