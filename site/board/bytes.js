// Files travel as base64.

export async function base64Of(source) {
  const bytes = new Uint8Array(await source.arrayBuffer());
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

export const fileOf = ({ name, type, base64 }) => new File([Uint8Array.from(atob(base64), (each) => each.charCodeAt(0))], name, { type });
