// Kills the host with SIGKILL at 100 seeded points. Any loss throws, and names its seed.
import { surviveKill } from "../support/faults";
import { seeded } from "../support/random";

const KILLS = 100;

export async function print() {
  const moments = new Map<string, number>();
  for (let seed = 1; seed <= KILLS; seed++) {
    const last = await surviveKill(seeded(seed)).catch((cause) => {
      throw new Error(`The kill with seed ${seed} was not survived.`, { cause });
    });
    moments.set(last, (moments.get(last) ?? 0) + 1);
  }
  console.log(`${KILLS} kills, and nothing lost. The last event before each:`);
  for (const [type, count] of moments) console.log(`  ${type}: ${count}`);
}
