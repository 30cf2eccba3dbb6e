import { stripVTControlCharacters } from 'node:util';

/** Kept from each end. Runners put their summary last, and compilers their first error first. */
const KEPT_BYTES = 4 * 2 ** 20;

/** Collects a stream in bounded memory. */
export function cappedOutput(): { add(chunk: Buffer): void; text(): string } {
  const [start, end]: [Buffer[], Buffer[]] = [[], []];
  let [startBytes, endBytes, droppedBytes] = [0, 0, 0];
  return {
    add(chunk) {
      if (startBytes < KEPT_BYTES) {
        start.push(chunk);
        startBytes += chunk.length;
        return;
      }
      end.push(chunk);
      endBytes += chunk.length;
      if (endBytes < 2 * KEPT_BYTES) return;
      end.splice(0, end.length, Buffer.concat(end).subarray(-KEPT_BYTES));
      droppedBytes += endBytes - KEPT_BYTES;
      endBytes = KEPT_BYTES;
    },
    text() {
      const gap = droppedBytes > 0 ? [Buffer.from(`\n[${droppedBytes} bytes left out]\n`)] : [];
      return stripVTControlCharacters(Buffer.concat([...start, ...gap, ...end]).toString());
    },
  };
}

/** The end of some output, short enough for a finding. */
export function excerpt(output: string, length = 3000): string {
  const text = output.trim();
  return text.length > length ? `…${text.slice(-length)}` : text;
}
