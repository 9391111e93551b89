// A file's bytes as text for the editor.

/**
 * Honours a byte-order mark, and otherwise reads UTF-8 with replacement, as the compiler does. Throws if it is no text.
 */
export async function readText(name: string, file: Blob): Promise<string> {
  const text = await new Promise<string>((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(new Error(`${name} could not be read.`));
    reader.readAsText(file, "utf-8");
  });
  if (text.includes("\0")) throw new Error(`${name} is not text, or is UTF-16 without a byte-order mark.`);
  return text.replace(/\r\n?/g, "\n");
}
