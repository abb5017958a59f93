// Takes credentials out of text before it is stored or shown. A secret is known by its value, where
// the environment or a copied file holds it, or else by its shape or by the name in front of it.
import type { Redact } from "../platform/process/output";

const REDACTED = "[redacted]";

const SECRET_WORD =
  "(?:(?:api|access|secret|private|signing|encryption)[_-]?key|token|secret|passw(?:or)?d|passphrase|credentials?)";
const SECRET_FIELD = new RegExp(`(?:${SECRET_WORD}|authorization|cookie)$`, "i");
const SECRET_VARIABLE =
  /(?:^|_)(?:KEYS?(?:_|$)|(?:PASS|PAT|AUTH|DSN|COOKIE)$)|_PWD$|APIKEY|TOKEN(?!S|IZ)|SECRET|PASSW(?:OR)?D|PASSPHRASE|CREDENTIAL/i;
/** These say where a secret is, or of what kind. */
const ABOUT_A_SECRET = /_(?:FILE|PATH|DIR|SOCK|TYPE|METHOD)$|^GIT_CONFIG_KEY_/i;

/** Shorter values, and these words, occur in ordinary text too often to be taken out of it. */
const SHORTEST_SECRET = 6;
const PLAIN_WORD = /^(?:default|enabled|disabled|required|undefined)$/i;

/** The lines of a key may be broken by real or by escaped line ends. */
const PRIVATE_KEY =
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,10}-----(?:[^;&|$`]{0,8000}?-----END [A-Z ]{0,40}-----|[\w+/=\\\r\n]*)/;

/** Every repeat has a bound, since one without can overflow the stack on a very long word. */
const SHAPES = new RegExp(
  [
    PRIVATE_KEY,
    /\bsk-(?=[\w-]{0,200}[A-Z\d])[\w-]{16,8000}/,
    /\b(?:gh[pousr]|github_pat|[sr]k_live|[sr]k_test)_\w{16,8000}/,
    /\b(?:npm|hf|gsk)_[A-Za-z\d]{30,8000}/,
    /\b(?:glpat|xox[abeprs]|xai)-[\w-]{16,8000}/,
    /\b(?:AKIA|ASIA)[A-Z\d]{16}\b/,
    /\bAIza[\w-]{30,8000}/,
    /\bya29\.[\w-]{20,8000}/,
    /(?<![\w-])eyJ[\w-]{8,8000}\.[\w-]{8,8000}\.[\w-]*/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "g",
);

/** No shell operator is part of a value, so redaction never hides what a command would do. */
const VALUE = String.raw`[\w.~+/=!@#%^*-]`;
const IS = String.raw`\\?["']?[ \t]{0,3}[:=][ \t]{0,3}\\?["']?`;

/** The first group is the label, which stays. Code such as `token = nextToken()` stays whole. */
const LABELLED = [
  new RegExp(String.raw`(authorization${IS}(?:bearer|basic|token) )${VALUE}+`, "gi"),
  new RegExp(String.raw`(\bBearer )(?=${VALUE}{0,200}\d)${VALUE}{8,8000}`, "g"),
  new RegExp(String.raw`(${SECRET_WORD}${IS})(?=${VALUE}{0,200}\d)${VALUE}{8,8000}`, "gi"),
  new RegExp(String.raw`((?:_KEY|TOKEN|SECRET|PASSWORD)=["']?)${VALUE}{6,8000}`, "g"),
  new RegExp(String.raw`(://[\w.%+-]{0,100}:)[\w.~+=!%^*-]{1,200}(?=@)`, "g"),
];

/** `secretFiles` are the texts of files such as .env that are copied into trials. */
export function redactorFor(env: NodeJS.ProcessEnv, secretFiles: string[] = []): Redact {
  const named = Object.entries(env).flatMap(([name, value]) =>
    value && isSecretVariable(name) ? [value] : [],
  );
  const secrets = [...named, ...secretFiles.flatMap(secretsIn)].flatMap(spellingsOf);
  // The longest first, in case one secret holds another.
  const known = [...new Set(secrets)].sort((a, b) => b.length - a.length);
  return (text) => {
    let clean = text;
    for (const secret of known) clean = clean.replaceAll(secret, REDACTED);
    clean = clean.replace(SHAPES, REDACTED);
    for (const pattern of LABELLED) clean = clean.replace(pattern, `$1${REDACTED}`);
    return clean;
  };
}

/** A copy of a JSON value with every string redacted, and with secret-named fields blanked. */
export function redactValue<Value>(value: Value, redact: Redact): Value {
  const copy = (item: unknown, name = ""): unknown => {
    if (typeof item === "string") return item && SECRET_FIELD.test(name) ? REDACTED : redact(item);
    if (Array.isArray(item)) return item.map((element) => copy(element, name));
    if (typeof item !== "object" || item === null) return item;
    // ACP lists headers and variables as { name, value }.
    const label = "name" in item && typeof item.name === "string" ? item.name : "";
    return Object.fromEntries(
      Object.entries(item).map(([key, field]) => [
        redact(key),
        copy(field, key === "value" ? label : key),
      ]),
    );
  };
  return copy(value) as Value;
}

/** Whether a private key begins in `text` and has yet to end. */
export function endsInsidePrivateKey(text: string): boolean {
  const lastRule = text.slice(text.lastIndexOf("-----BEGIN "));
  return /^-----BEGIN [A-Z ]*PRIVATE KEY/.test(lastRule) && !/-----END [A-Z ]*-----/.test(lastRule);
}

function isSecretVariable(name: string): boolean {
  return SECRET_VARIABLE.test(name) && !ABOUT_A_SECRET.test(name);
}

/** Values with a secret's name, and whatever looks random, in dotenv, INI, YAML, JSON or PEM. */
function secretsIn(file: string): string[] {
  // A value is looked at and not consumed, since one line may hold several entries.
  const entries = file.matchAll(
    /(?<![\w.-])([\w.-]+)["']?[ \t]*[=:][ \t]*(?="([^"]*)"|'([^']*)'|(.{0,4096}?)(?: #|$))/gm,
  );
  const named = [...entries].flatMap(([, name = "", double, single, bare = ""]) =>
    isSecretVariable(name) || SECRET_FIELD.test(name) ? [double ?? single ?? bare] : [],
  );
  const words = file.match(/[A-Za-z\d+/]{24,8000}/g) ?? [];
  return [...named, ...words.filter((word) => /\d\D+\d\D+\d/.test(word))];
}

/** Line by line, since streamed text is redacted a line at a time, and as programs encode it. */
function spellingsOf(secret: string): string[] {
  const lines = secret.split(/[\r\n]+/).map((line) => line.trim());
  return lines
    .filter((line) => line.length >= SHORTEST_SECRET && !PLAIN_WORD.test(line))
    .filter((line) => !line.startsWith("-----") && !REDACTED.includes(line))
    .flatMap((line) => [
      line,
      JSON.stringify(line).slice(1, -1),
      encodeURIComponent(line),
      Buffer.from(line).toString("base64").replace(/=+$/, ""),
    ]);
}
