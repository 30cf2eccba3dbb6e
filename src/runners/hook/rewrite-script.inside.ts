import { rewriteScript } from '../script.ts';
import { fromRoot, narrowed, step } from './record.ts';

process.stdout.write(rewriteScript(`${process.argv[2]}`, { dir: fromRoot(process.cwd()), parent: step, narrowed }));
