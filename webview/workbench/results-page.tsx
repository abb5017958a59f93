export function ResultsPage(_: object) {
  return null;
}
