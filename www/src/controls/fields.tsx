import { useSignal } from "@preact/signals";
import type { InputHTMLAttributes, VNode } from "preact";
import { useId } from "preact/hooks";
import type { ChoiceProps } from "./Menu";

/** For anything that holds code: a phone must not capitalise or correct it. */
export const VERBATIM = {
  autocapitalize: "off",
  autoCorrect: "off",
  autocomplete: "off",
  spellcheck: false,
} satisfies InputHTMLAttributes;

export function Select<T>({ name, value, alternatives, onChange }: ChoiceProps<T>): VNode {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{name}</label>
      <select
        id={id}
        value={alternatives.findIndex((alternative) => alternative.value === value)}
        onChange={({ currentTarget }) => {
          const chosen = alternatives[currentTarget.selectedIndex];
          if (chosen) onChange(chosen.value);
        }}
      >
        {alternatives.map(({ label, disabled }, index) => (
          <option key={label} value={index} disabled={disabled}>
            {label}
          </option>
        ))}
      </select>
    </div>
  );
}

interface SwitchProps {
  name: string;
  value: boolean;
  onChange(value: boolean): void;
}

export function Switch({ name, value, onChange }: SwitchProps): VNode {
  return (
    <label class="switch">
      <input
        type="checkbox"
        checked={value}
        onChange={(event) => onChange(event.currentTarget.checked)}
      />
      {name}
    </label>
  );
}

interface CountProps {
  name: string;
  value: number | undefined;
  range: [least: number, most: number];
  /** What an empty box means. With none, it may not be empty. */
  placeholder?: string;
  /** It is given nothing for an empty box, and NaN for what is not allowed. */
  onChange(value: number | undefined): void;
}

/** A whole number, which says so if it is not one. */
export function Count({ name, value, range, placeholder, onChange }: CountProps): VNode {
  const isWrong = useSignal(Number.isNaN(value));
  const follow = (input: HTMLInputElement | null): void => {
    if (input && !isWrong.value && input.valueAsNumber !== value) input.value = `${value ?? ""}`;
  };
  return (
    <>
      <label class="field">
        {name}
        <input
          ref={follow}
          type="number"
          min={range[0]}
          max={range[1]}
          placeholder={placeholder}
          required={!placeholder}
          aria-invalid={isWrong.value}
          onInput={({ currentTarget: input }) => {
            isWrong.value = !input.validity.valid;
            onChange(isWrong.value ? Number.NaN : input.value ? input.valueAsNumber : undefined);
          }}
        />
      </label>
      {isWrong.value && (
        <small class="wrong" role="alert">
          Type a whole number from {range[0]} to {range[1].toLocaleString("en")}.
        </small>
      )}
    </>
  );
}

interface NamesProps {
  name: string;
  value: string[];
  onChange(names: string[]): void;
}

/** A list of names, typed with commas or spaces. */
export function Names({ name, value, onChange }: NamesProps): VNode {
  const id = useId();
  const split = (typed: string): string[] => typed.split(/[\s,{}]+/).filter(Boolean);
  // What is typed stays as it is typed for as long as it spells the same names.
  const follow = (input: HTMLInputElement | null): void => {
    if (input && split(input.value).join() !== value.join()) input.value = value.join(", ");
  };
  return (
    <div class="field">
      <label for={id}>{name}</label>
      <input
        ref={follow}
        id={id}
        type="text"
        placeholder="a, b"
        {...VERBATIM}
        onInput={(event) => onChange(split(event.currentTarget.value))}
      />
    </div>
  );
}
