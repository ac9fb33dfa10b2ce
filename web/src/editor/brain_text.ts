// Reading a brain's text without parsing it, so that comments and layout stay as they were written.

const TOKEN = /\/\/.*|\/\*[\s\S]*?\*\/|"(?:[^"\\\n]|\\.)*"|[^\s"{}[\],:/]+|[{}[\],:]/g;

export interface Written {
  from: number;
  to: number;
  /** True is 1, and false 0. */
  value: number;
  isFlag: boolean;
}

function unquote(token: string): string {
  try {
    return JSON.parse(token);
  } catch {
    return token;
  }
}

/** Where each parameter's default is written. */
export function findParameters(text: string): Map<string, Written> {
  const found = new Map<string, Written>();
  const path: string[] = [];
  let last = "";
  let key = "";
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if (token.startsWith("/")) continue;
    if (token === ":") key = unquote(last);
    else if (token === "{" || token === "[") path.push(key);
    else if (token === "}" || token === "]") path.pop();
    else if (last === ":" && path.length === 2 && path[1] === "parameters") {
      const isFlag = token === "true" || token === "false";
      const value = isFlag ? Number(token === "true") : Number(token);
      if (Number.isFinite(value))
        found.set(key, { from: index, to: index + token.length, value, isFlag });
    }
    last = token;
  }
  return found;
}

export function withParameter(text: string, name: string, value: number): string {
  const written = findParameters(text).get(name);
  if (!written) return text;
  return `${text.slice(0, written.from)}${written.isFlag ? Boolean(value) : value}${text.slice(written.to)}`;
}

/** For a brain that was cooked or built in C, and so never had a layout. */
export function indent(text: string): string {
  let depth = 0;
  const line = () => `\n${"  ".repeat(depth)}`;
  const tokens = text.match(TOKEN) ?? [];
  const laidOut = tokens.map((token) => {
    depth += Number("{[".includes(token)) - Number("}]".includes(token));
    if ("{[,".includes(token)) return token + line();
    if ("}]".includes(token)) return line() + token;
    return token === ":" ? ": " : token;
  });
  return `${laidOut.join("").replace(/([{[])\n *\n *([}\]])/g, "$1$2")}\n`;
}
