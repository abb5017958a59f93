// The grammar of .harness files, language 0.3.
import {
  EmbeddedActionsParser,
  EOF,
  Lexer,
  tokenLabel,
  type IParserErrorMessageProvider,
  type IToken,
  type TokenType,
} from "chevrotain";
import { errorAt, type Agent, type Declaration, type Flow, type Word } from "./syntax";
import { LITERALS as L, Name, Quoted, TOKENS, Version } from "./tokens";

const LANGUAGE = "0.3";

export function parseHarnessFile(path: string, text: string): Declaration[] {
  const { tokens, errors } = new Lexer(TOKENS, { recoveryEnabled: false }).tokenize(text);
  // Another version has another grammar, so its syntax errors would only mislead.
  const [, version] = tokens;
  if (version?.tokenType === Version && version.image !== LANGUAGE) {
    const message = `Forkpoint reads language ${LANGUAGE}, and this file is ${version.image}.`;
    throw errorAt(path, wordOf(version), message);
  }
  if (errors[0]) {
    const { line = 1, column = 1, offset } = errors[0];
    throw errorAt(path, { line, column }, unreadable(text.slice(offset, offset + 2)));
  }
  const parser = new HarnessParser();
  parser.input = tokens;
  const declarations = parser.file();
  const [error] = parser.errors;
  if (!error) return declarations;
  const lines = text.trimEnd().split("\n");
  const end = { line: lines.length, column: (lines.at(-1)?.length ?? 0) + 1 };
  throw errorAt(path, error.token.tokenType === EOF ? end : wordOf(error.token), error.message);
}

/** Chevrotain tells the calls within one rule apart by their number. */
class HarnessParser extends EmbeddedActionsParser {
  constructor() {
    super(TOKENS, { errorMessageProvider: MESSAGES, maxLookahead: 1 });
    this.performSelfAnalysis();
  }

  file = this.RULE("file", () => {
    const declarations: Declaration[] = [];
    const { skill, tool, mcp, workflow, harness, runtime, deployment } = this;
    const rules = [skill, tool, mcp, workflow, harness, runtime, deployment];
    this.CONSUME(L.language);
    this.CONSUME(Version);
    this.MANY(() => {
      const choices = rules.map((rule) => ({ ALT: () => this.SUBRULE(rule) }));
      declarations.push(this.OR(choices));
    });
    return declarations;
  });

  private skill = this.RULE("skill", (): Declaration => {
    this.CONSUME(L.skill);
    const name = this.SUBRULE(this.dottedName);
    const fields: { source?: Word; description?: Word } = {};
    this.block(() => {
      this.MANY(() => {
        this.OR([
          { ALT: () => (fields.source = this.field(L.source, Quoted, 1)) },
          { ALT: () => (fields.description = this.field(L.description, Quoted, 2)) },
        ]);
      });
    });
    return { kind: "skill", name, ...fields };
  });

  private tool = this.RULE("tool", (): Declaration => {
    this.CONSUME(L.tool);
    const name = this.SUBRULE(this.dottedName);
    this.block(() => {
      this.OPTION(() => this.field(L.description, Quoted, 1));
      this.field(L.contract, Quoted, 2);
      this.OPTION1(() => this.field(L.description, Quoted, 3));
    });
    return { kind: "tool", name };
  });

  private mcp = this.RULE("mcp", (): Declaration => {
    this.CONSUME(L.mcp);
    const name = this.SUBRULE(this.dottedName);
    this.block(() => {
      this.CONSUME(L.transport);
      this.OR([L.stdio, L.http, L.sse].map((word) => ({ ALT: () => this.CONSUME(word) })));
      this.MANY(() => {
        this.OR1([
          { ALT: () => this.SUBRULE(this.url) },
          { ALT: () => this.field(L.command, Quoted) },
        ]);
      });
    });
    return { kind: "mcp", name };
  });

  private url = this.RULE("url", () => {
    const variable = () => {
      this.CONSUME(L.env);
      this.field(L["."], Name);
    };
    this.CONSUME(L.url);
    this.OR([{ ALT: () => this.CONSUME(Quoted) }, { ALT: variable }]);
  });

  private workflow = this.RULE("workflow", (): Declaration => {
    const name = this.field(L.workflow, Name);
    const flow = this.block(() =>
      this.OR<Flow>([
        { ALT: () => ({ style: "session", agent: this.field(L.session, Name, 1) }) },
        { ALT: () => this.SUBRULE(this.program) },
        { ALT: () => this.SUBRULE(this.stateMachine) },
      ]),
    );
    return { kind: "workflow", name, flow };
  });

  private program = this.RULE("program", (): Flow => {
    this.field(L.program, Name);
    this.CONSUME(Quoted);
    return { style: "program" };
  });

  private stateMachine = this.RULE("stateMachine", (): Flow => {
    const transition = () => {
      this.field(L.on, Name, 1);
      this.field(L["."], Name, 2);
      this.field(L["->"], Name, 3);
    };
    const stop = () => {
      this.CONSUME(L.stop);
      this.field(L.when, Name, 4);
      this.field(L["."], Name, 5);
    };
    this.CONSUME(L["state-machine"]);
    this.MANY(() => {
      this.OR([{ ALT: () => this.field(L.entry, Name) }, { ALT: transition }, { ALT: stop }]);
    });
    return { style: "state-machine" };
  });

  private harness = this.RULE("harness", (): Declaration => {
    const name = this.field(L.harness, Name);
    return this.block(() => {
      const workflow = this.field(L.workflow, Name, 1);
      const agents: Agent[] = [];
      this.MANY(() => agents.push(this.SUBRULE(this.agent)));
      return { kind: "harness", name, workflow, agents };
    });
  });

  private agent = this.RULE("agent", (): Agent => {
    const name = this.field(L.agent, Name);
    const agent: Agent = { name, skills: [], tools: [], servers: [] };
    const need = (verb: TokenType, noun: TokenType, names: Word[], index: number) => ({
      ALT: () => {
        this.CONSUME(verb);
        this.CONSUME(noun);
        names.push(this.subrule(index, this.dottedName));
      },
    });
    this.block(() => {
      this.OPTION(() => this.SUBRULE(this.outcomes));
      this.MANY(() => {
        this.OR([
          need(L.use, L.skill, agent.skills, 0),
          need(L.require, L.tool, agent.tools, 1),
          need(L.connect, L.mcp, agent.servers, 2),
        ]);
      });
    });
    return agent;
  });

  private outcomes = this.RULE("outcomes", () => {
    this.CONSUME(L.outcomes);
    this.block(() => this.MANY(() => this.CONSUME(Name)));
  });

  private runtime = this.RULE("runtime", (): Declaration => {
    const name = this.field(L.runtime, Name);
    return { kind: "runtime", name, adapter: this.block(() => this.field(L.adapter, Quoted)) };
  });

  private deployment = this.RULE("deployment", (): Declaration => {
    const name = this.field(L.deployment, Name);
    return this.block(() => {
      const harness = this.field(L.harness, Name, 1);
      return { kind: "deployment", name, harness, runtime: this.field(L.runtime, Name, 2) };
    });
  });

  private dottedName = this.RULE("dottedName", (): Word => {
    const word = wordOf(this.CONSUME(Name));
    this.MANY(() => (word.text += `.${this.field(L["."], Name, 1).text}`));
    return word;
  });

  private field(keyword: TokenType, value: TokenType, index = 0): Word {
    this.consume(index, keyword);
    return wordOf(this.consume(index, value));
  }

  private block<Body>(parseBody: () => Body): Body {
    this.CONSUME(L["{"]);
    const body = parseBody();
    this.CONSUME(L["}"]);
    return body;
  }
}

function wordOf({ image, tokenType, startLine = 1, startColumn = 1 }: IToken): Word {
  const text = tokenType === Quoted ? image.slice(1, -1) : image;
  return { text, line: startLine, column: startColumn };
}

function unreadable(start: string): string {
  if (start.startsWith('"')) return "This string is never closed.";
  if (start === "/*") return "This comment is never closed.";
  const [character] = start;
  return `Unexpected character ${JSON.stringify(character)}.`;
}

function expected(what: string, actual?: IToken): string {
  const found = actual && actual.tokenType !== EOF ? `"${actual.image}"` : "the end of the file";
  return `Expected ${what}, but found ${found}.`;
}

const anyOf = (paths: TokenType[][]) => paths.flat().map(tokenLabel).join(" or ");

const MESSAGES: IParserErrorMessageProvider = {
  buildMismatchTokenMessage: (error) => expected(tokenLabel(error.expected), error.actual),
  buildNotAllInputParsedMessage: (error) => expected("a declaration", error.firstRedundant),
  buildNoViableAltMessage: (error) =>
    expected(anyOf(error.expectedPathsPerAlt.flat()), error.actual[0]),
  buildEarlyExitMessage: (error) => expected(anyOf(error.expectedIterationPaths), error.actual[0]),
};
