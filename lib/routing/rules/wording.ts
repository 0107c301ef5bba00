const NUMBER = new Intl.NumberFormat("en-US");

export function formatted(count: number): string {
  return NUMBER.format(count);
}

export function counted(count: number, noun: string): string {
  return `${formatted(count)} ${noun}${count === 1 ? "" : "s"}`;
}
