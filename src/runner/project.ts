import { openRepository, type Repository } from "../platform/git/repository";
import { storeOf, type Store } from "../store/store";

/** The user's repository, and Forkpoint's store inside it. */
export interface Project {
  repository: Repository;
  store: Store;
}

export async function openProject(cwd: string): Promise<Project> {
  const repository = await openRepository(cwd);
  return { repository, store: storeOf(repository.commonDir) };
}
