// Turns a file's bytes into text for the editor, in whichever encoding it was saved.

export function isCompiled(name: string, bytes: Uint8Array): boolean {
  if (String.fromCharCode(...bytes.subarray(0, 4)) === "DXBC") return true;
  // A damaged container goes to the compiler too, which can say what is wrong with it.
  return /\.(dxil|cso|bin)$/i.test(name) && bytes.includes(0);
}

export function decodeText(bytes: Uint8Array): string {
  return decode(bytes).replace(/\r\n?/g, "\n");
}

function decode(bytes: Uint8Array): string {
  const [first, second] = bytes;
  // Without a byte-order mark, UTF-16 shows by the zero beside its first character.
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) return decodeAs("utf-16le", bytes);
  if ((first === 0xfe && second === 0xff) || (first === 0 && second !== 0)) return decodeAs("utf-16be", bytes);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    // Much Western text is also valid Shift-JIS, but gives no kana when it is read so.
    const japanese = decodeAs("shift_jis", bytes);
    return /[\u3041-\u30ff]/.test(japanese) && !japanese.includes("\ufffd")
      ? japanese
      : decodeAs("windows-1252", bytes);
  }
}

function decodeAs(encoding: string, bytes: Uint8Array): string {
  return new TextDecoder(encoding).decode(bytes);
}
