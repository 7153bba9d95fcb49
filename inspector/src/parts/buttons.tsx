import type { Signal } from "@preact/signals";
import type { LucideIcon } from "lucide-preact";
import type { JSX } from "preact";

export function IconButton(props: {
  icon: LucideIcon;
  label: string;
  onClick: () => void;
  disabled?: boolean;
}): JSX.Element {
  const { icon: Icon, label, ...rest } = props;
  return (
    <button type="button" class="icon" title={label} aria-label={label} {...rest}>
      <Icon size={16} aria-hidden />
    </button>
  );
}

export function Toggle(props: {
  value: Signal<boolean>;
  label: string;
  hint: string;
}): JSX.Element {
  const { value, label, hint } = props;
  return (
    <button
      type="button"
      title={hint}
      aria-pressed={value.value}
      onClick={() => (value.value = !value.value)}
    >
      {label}
    </button>
  );
}

export function Choice<Value>(props: {
  label: string;
  value: Value;
  options: [value: Value, label: string][];
  onChange: (value: Value) => void;
}): JSX.Element {
  return (
    <div class="segments" role="group" aria-label={props.label}>
      {props.options.map(([value, label]) => (
        <button
          key={label}
          type="button"
          aria-pressed={value === props.value}
          onClick={() => props.onChange(value)}
        >
          {label}
        </button>
      ))}
    </div>
  );
}
