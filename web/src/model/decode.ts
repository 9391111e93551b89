// Turns a file's bytes into text for the editor. The compiler says in which encoding, so that a file means the same in
// the page as on the command line, and the browser has the tables.

import { sharedClient } from "../worker/client";

/** Null for a compiled shader. */
export async function readText(name: string, bytes: Uint8Array): Promise<string | null> {
  const encoding = await sharedClient.encoding(name, bytes);
  return encoding === null ? null : decodeAs(encoding, bytes);
}

export function decodeAs(encoding: string, bytes: Uint8Array): string {
  const decoder = new TextDecoder(encoding);
  const text = encoding.startsWith("utf") ? decoder.decode(bytes) : decodeMixed(decoder, bytes);
  return text.replace(/\r\n?/g, "\n");
}

const [LINE_FEED, CARRIAGE_RETURN] = [10, 13];

/** Lines that are valid UTF-8 are that. */
function decodeMixed(legacy: TextDecoder, bytes: Uint8Array): string {
  const utf8 = new TextDecoder();
  let text = "";
  for (let start = bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? 3 : 0; start < bytes.length;) {
    const length = bytes.subarray(start).findIndex((byte) => byte === LINE_FEED || byte === CARRIAGE_RETURN) + 1;
    const line = bytes.subarray(start, length > 0 ? start + length : undefined);
    const decoded = utf8.decode(line);
    text += decoded.includes("\ufffd") ? legacy.decode(line) : decoded;
    start += line.length;
  }
  return text;
}
