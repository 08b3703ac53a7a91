/** A number on its way to a goal, at a steady rate. */
export class Ramp {
  goal: number;
  #secondsLeft = 0;

  constructor(public value: number) {
    this.goal = value;
  }

  get moving(): boolean {
    return this.#secondsLeft > 0;
  }

  moveTo(goal: number, seconds = 0): void {
    this.goal = goal;
    this.#secondsLeft = seconds;
    if (!this.moving) this.value = goal;
  }

  advance(seconds: number): void {
    if (!this.moving) return;
    if (seconds >= this.#secondsLeft) return this.moveTo(this.goal);
    this.value += ((this.goal - this.value) * seconds) / this.#secondsLeft;
    this.#secondsLeft -= seconds;
  }
}
