import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);
import{stripVTControlCharacters}from"node:util";var INVISIBLE=/(?![\n\t])[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu;function visible(text){return stripVTControlCharacters(text).replaceAll(`\r
`,`
`).replace(INVISIBLE,character=>`\\u${character.charCodeAt(0).toString(16).padStart(4,"0")}`)}function oneLine(text){return visible(text).replace(/[\n\t]/g," ")}function withoutCommands(log){return log.replace(/^([^\S\n]*):(?=:)/gm,"$1: ").replace(/##(?=\w{0,10}\[)/g,"## ")}function printable(text){return withoutCommands(visible(text))}function clip(text,length){return text.length>length?`${text.slice(0,length)}\u2026`:text}function indent(text,margin){return margin+text.replaceAll(`
`,`
${margin}`)}export{visible,oneLine,withoutCommands,printable,clip,indent};
