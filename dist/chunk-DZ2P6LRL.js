import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);
import{defaultCacheDir}from"./chunk-SNBKUCMF.js";import{parseYaml}from"./chunk-2BDJ54I3.js";import{checkList,filePath,list,namedCheck}from"./chunk-WHU7HFER.js";import{openBubblewrap}from"./chunk-CX6N42Z5.js";import{openScratch}from"./chunk-B5YMOWOB.js";import{execa}from"./chunk-5GM2GLGS.js";import{Unverifiable,WrongCall,messageOf}from"./chunk-XEK6BDSK.js";import{strictObject}from"./chunk-CZOCPDSO.js";var WORKFLOW_PATH=".github/workflows/pair-verify.yml",REQUIRED_CHECK="Pair Verify",PLACEHOLDER="OWNER/pair-verify@v0";function pullOfRun(title){let number=/^Pull request (\d+) - /.exec(title)?.[1];return number?Number(number):void 0}function workflowText(action=PLACEHOLDER,defaultBranch="main"){return`name: Pair Verify
# A command finds its pull request's run by this name.
run-name: \${{ github.event_name == 'pull_request' && format('Pull request {0} - {1}', github.event.number, github.event.pull_request.title) || '' }}
on:
  pull_request:
    types: [opened, synchronize, reopened, edited, ready_for_review]
  merge_group:
  push:
    branches: [${JSON.stringify(defaultBranch.replace(/[+!]/g,"\\$&"))}] # the default branch, to warm the caches
  pull_request_review:
    types: [submitted, dismissed]
  issue_comment:
    types: [created]
permissions: {}
concurrency:
  group: pair-verify-\${{ github.event_name == 'pull_request' && github.event.number || github.run_id }}
  cancel-in-progress: true
jobs:
  verify:
    # A skipped job counts as passed, so only a run that judges gets the required name.
    name: \${{ (github.event_name == 'pull_request' || github.event_name == 'merge_group') && '${REQUIRED_CHECK}' || 'Warm the caches' }}
    if: \${{ !github.event.comment && !github.event.review && github.event.pull_request.state != 'closed' }}
    runs-on: ubuntu-latest
    timeout-minutes: 60
    permissions:
      contents: read # fetch the commits
      issues: read # linked issues
      checks: write # the solo and pair check runs
      pull-requests: write # comments
    steps:
      - uses: ${action}
  commands:
    name: Commands and reviews
    if: >-
      (github.event.review && github.event.review.state != 'commented') || (github.event.issue.pull_request &&
      (contains(github.event.comment.body, '/verify') || startsWith(github.event.comment.body, '/')))
    runs-on: ubuntu-latest
    timeout-minutes: 65
    permissions:
      contents: read # the policy
      actions: write # run the pull request's own run again
      pull-requests: write # reactions and replies
    steps:
      - uses: ${action}
        with:
          task: commands
`}import path from"node:path";function repeated(value,earlier=[]){return[...earlier,value]}function withOperatorFlags(command){return command.option("--cache-dir <dir>","where installs and results are kept (default: ~/.cache/pair-verify)").option("--allow-env <name>","a variable that the policy may pass into the sandbox; repeatable",repeated).option("--tool-cache <dir>","a folder to show read-only in the sandbox; repeatable",repeated)}function operatorFrom({cacheDir,allowEnv=[],toolCache=[],sandbox=!0}){return{cacheDir:path.resolve(cacheDir??defaultCacheDir()),sandbox,variables:Object.fromEntries(Object.entries(process.env).filter(([name])=>allowEnv.includes(name))),toolCaches:toolCache.map(dir=>path.resolve(dir))}}import fs from"node:fs/promises";import path2 from"node:path";import{text}from"node:stream/consumers";async function readInput(file){try{return file==="-"?await text(process.stdin):new TextDecoder().decode(await fs.readFile(file))}catch(error){throw new WrongCall(`Cannot read ${file}: ${messageOf(error)}`)}}async function checkWritable(file){try{await fs.mkdir(path2.dirname(file),{recursive:!0});let existing=await fs.stat(file).catch(()=>{});if(existing?.isDirectory())throw new Error("it is a folder");await fs.access(existing?file:path2.dirname(file),fs.constants.W_OK)}catch(error){throw new WrongCall(`Cannot write ${file}: ${messageOf(error)}`)}}import{isUtf8}from"node:buffer";import fs2 from"node:fs/promises";import path3 from"node:path";var MAX_BYTES=32*2**20;async function readBeside(folder,paths){let files={},bytes=0;async function add(name){let file=path3.join(folder,name),stats=await fs2.stat(file);if(stats.isDirectory()){for(let entry of(await fs2.readdir(file)).sort())await add(path3.posix.join(name,entry));return}if(bytes+=stats.size,bytes>MAX_BYTES)throw new Error(`they are larger than ${MAX_BYTES/2**20} MB`);let content=stats.isFile()?await fs2.readFile(file):void 0;if(!content||!isUtf8(content))throw new Error(`${name} is not a UTF-8 text file`);files[name]=content.toString()}for(let name of paths)await add(path3.posix.normalize(name));return files}async function readPrivateChecks(file){let below=filePath.refine(name=>!name.split("/").includes(".."),"expected a path in this file's folder"),privateCheck=namedCheck.safeExtend({beside:list(below)}).refine(({criterion})=>!criterion,{path:["criterion"],message:"a private check cannot be a criterion, which a model would have to read"}),schema=strictObject({checks:checkList(privateCheck)}),{value,problem}=parseYaml(await readInput(file),schema,"the file");if(problem)throw new WrongCall(`${file}, line ${problem.line}: ${problem.message}`);if(value.checks.length===0)throw new WrongCall(`${file} holds no checks.`);return Promise.all(value.checks.map(async({beside,...check})=>{let files=await readBeside(path3.dirname(file),beside).catch(error=>{throw new WrongCall(`${file}: cannot take the files beside it for "${check.name}": ${messageOf(error)}`)});return{...check,files:{...files,...check.files}}}))}import{existsSync,readFileSync}from"node:fs";import os from"node:os";import path4 from"node:path";var INSTALLERS={"apt-get":"apt-get install -y -qq bubblewrap || { apt-get update -qq && apt-get install -y -qq bubblewrap; }",dnf:"dnf install -y bubblewrap",apk:"apk add bubblewrap coreutils util-linux-misc",pacman:"pacman -S --needed --noconfirm bubblewrap",zypper:"zypper --non-interactive install bubblewrap"},APPARMOR_SWITCH="/proc/sys/kernel/apparmor_restrict_unprivileged_userns",PROFILE="/etc/apparmor.d/pair-verify-bwrap",ALLOW_BUBBLEWRAP=`printf "abi <abi/4.0>,\\nprofile pair-verify-bwrap /usr/bin/bwrap flags=(unconfined) {\\n  userns,\\n}\\n" >${PROFILE} && apparmor_parser -r ${PROFILE}`;function isOnPath(program){return(process.env.PATH??"").split(":").some(dir=>existsSync(path4.join(dir,program)))}async function selfTest(){let scratch=await openScratch(os.tmpdir());try{await openBubblewrap({toolCaches:[],hidden:[]},scratch.make);return}catch(error){if(error instanceof Unverifiable)return error;throw error}finally{await scratch.close()}}function repairCommand(){let installer=isOnPath("bwrap")?void 0:Object.entries(INSTALLERS).find(([program])=>isOnPath(program)),restricted=existsSync(APPARMOR_SWITCH)&&readFileSync(APPARMOR_SWITCH,"utf8").trim()==="1";return[...installer?[installer[1]]:[],...restricted?[ALLOW_BUBBLEWRAP]:[]].join(" && ")}async function rootPrefix(){if(process.getuid?.()===0)return[];let{failed}=await execa("sudo",["-n","true"],{reject:!1});return failed?void 0:["sudo","-n"]}async function setUpSandbox(say){let problem=await selfTest();if(problem&&process.platform!=="linux")return say(`The sandbox needs Linux. ${problem.remedy}`),!1;let repair=problem&&repairCommand();if(repair){let prefix=await rootPrefix();if(!prefix)return say(`The sandbox needs bubblewrap, and setting it up needs root. Run:

  sudo sh -c '${repair}'
`),!1;say(`Setting up the sandbox (bubblewrap), as root: ${repair}`);let[program="",...args]=[...prefix,"env","DEBIAN_FRONTEND=noninteractive","sh","-c",repair],{failed,all}=await execa(program,args,{all:!0,stdin:"ignore",reject:!1});failed&&say(`That failed:
${all}`),problem=await selfTest()}return problem?(say(`The sandbox does not start: ${problem.output}`),say('It needs the package "bubblewrap" and user namespaces. In Docker, start the container with --security-opt seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined.'),!1):(say("The sandbox passed its self-test."),!0)}export{WORKFLOW_PATH,REQUIRED_CHECK,PLACEHOLDER,pullOfRun,workflowText,withOperatorFlags,operatorFrom,readInput,checkWritable,readPrivateChecks,setUpSandbox};
