import type {
  LanguageModelV3,
  LanguageModelV3CallOptions,
  LanguageModelV3FinishReason,
  LanguageModelV3StreamPart,
  LanguageModelV3TextPart,
  LanguageModelV3ToolCall,
  LanguageModelV3Usage,
} from '@ai-sdk/provider';

const MAX_REPLY_CHARACTERS = 2_000_000;

type Passage = Omit<LanguageModelV3TextPart, 'type'> & { type: 'text' | 'reasoning' };

/** One whole turn of the model. Its parts keep the signatures that providers want back with the next step. */
export interface Reply {
  parts: (Passage | LanguageModelV3ToolCall)[];
  usage: LanguageModelV3Usage;
  finishReason: LanguageModelV3FinishReason;
}

async function collect(stream: AsyncIterable<LanguageModelV3StreamPart>, onProgress: () => void): Promise<Reply> {
  const parts: Reply['parts'] = [];
  const open = new Map<string, Passage>();
  let characters = 0;
  for await (const event of stream) {
    onProgress();
    if ('delta' in event) characters += event.delta.length;
    if (characters > MAX_REPLY_CHARACTERS) throw new Error(`the reply ran past ${MAX_REPLY_CHARACTERS} characters`);
    switch (event.type) {
      case 'text-start':
      case 'text-delta':
      case 'text-end':
      case 'reasoning-start':
      case 'reasoning-delta':
      case 'reasoning-end': {
        const type = event.type.startsWith('text') ? 'text' : 'reasoning';
        const id = `${type} ${event.id}`;
        let passage = open.get(id);
        if (!passage || event.type.endsWith('start')) {
          passage = { type, text: '' };
          open.set(id, passage);
          parts.push(passage);
        }
        if ('delta' in event) passage.text += event.delta;
        passage.providerOptions = event.providerMetadata ?? passage.providerOptions;
        break;
      }
      case 'tool-call':
        parts.push(event);
        break;
      case 'error':
        throw event.error;
      case 'finish': {
        const { usage, finishReason } = event;
        // Some clients close a stream that was cut with a finish of their own, which has no reason.
        if (finishReason.unified !== 'other' || finishReason.raw) return { parts, usage, finishReason };
      }
    }
  }
  throw new Error('the reply ended before it was complete');
}

/** One request. It is streamed so that a long reply can be told from a dead connection. */
export async function requestReply(
  model: LanguageModelV3,
  call: LanguageModelV3CallOptions,
  stallMs: number,
  signal: AbortSignal,
): Promise<Reply> {
  const request = new AbortController();
  const stall = setTimeout(() => request.abort(new Error(`nothing arrived for ${stallMs / 1000} s`)), stallMs);
  const cancel = (): void => request.abort(signal.reason);
  signal.addEventListener('abort', cancel);
  try {
    const { stream } = await model.doStream({ ...call, includeRawChunks: true, abortSignal: request.signal });
    return await collect(stream, () => stall.refresh());
  } catch (error) {
    throw request.signal.aborted ? request.signal.reason : error;
  } finally {
    clearTimeout(stall);
    signal.removeEventListener('abort', cancel);
    request.abort();
  }
}
