const paths = {
  play: "M5 3v10l8-5z",
  pause: "M4.5 3h2v10h-2zM9.5 3h2v10h-2z",
  back: "M12 3.5v9L6 8zM4 3.5v9",
  step: "M4 3.5v9L10 8zM12 3.5v9",
  restart: "M3.2 6A5.2 5.2 0 1 1 3 9.3M2.8 2.6v3.6h3.6",
  inspect: "M3.5 2.5l9.5 5-4.2 1.3L7.3 13z",
  noise:
    "M8 7.4v1.2M5.3 5.3a3.8 3.8 0 0 0 0 5.4M10.7 5.3a3.8 3.8 0 0 1 0 5.4M3.2 3.2a6.8 6.8 0 0 0 0 9.6M12.8 3.2a6.8 6.8 0 0 1 0 9.6",
  move: "M8 1.5v13M1.5 8h13M6 3.5l2-2 2 2M6 12.5l2 2 2-2M3.5 6l-2 2 2 2M12.5 6l2 2-2 2",
  paint: "M2 3h12v10H2zM2 6.3h12M2 9.7h12M8 3v3.3M5 6.3v3.4M11 6.3v3.4M8 9.7V13",
  erase: "M2 10l7-7 5 5-5 5H5zM5.5 6.5l5 5M9 13h5",
  fit: "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",
  cube: "M8 1.8l5.5 3v6.4l-5.5 3-5.5-3V4.8zM2.5 4.8l5.5 3 5.5-3M8 7.8v6.4",
  goal: "M4 14V2.5M4 3h8.5l-2 2.8 2 2.7H4",
  door: "M4 13.5v-11h8v11M2 13.5h12M9.6 8v.6",
  floors: "M8 2.2l6 3-6 3-6-3zM2 8.2l6 3 6-3M2 11.2l6 3 6-3",
  undo: "M5.5 3L2.5 6l3 3M2.5 6H10a3.5 3.5 0 0 1 0 7H7",
  redo: "M10.5 3l3 3-3 3M13.5 6H6a3.5 3.5 0 0 0 0 7h3",
  widen: "M5 5L2 8l3 3M11 5l3 3-3 3M2 8h12",
  help: "M5.7 5.8a2.3 2.3 0 1 1 3.3 2.1c-.7.4-1 .9-1 1.7M8 12.2v.3",
};

export type IconName = keyof typeof paths;

const solid: IconName[] = ["play", "pause", "back", "step"];

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={paths[name]} fill={solid.includes(name) ? "currentColor" : "none"} />
    </svg>
  );
}

interface IconButtonProps {
  name: IconName;
  label: string;
  shortcut?: string;
  onClick: () => void;
  isPressed?: boolean;
  isDisabled?: boolean;
}

export function IconButton({
  name,
  label,
  shortcut,
  onClick,
  isPressed,
  isDisabled,
}: IconButtonProps) {
  return (
    <button
      type="button"
      class="square"
      aria-label={label}
      title={shortcut ? `${label} (${shortcut})` : label}
      aria-pressed={isPressed}
      disabled={isDisabled}
      onClick={onClick}
    >
      <Icon name={name} />
    </button>
  );
}
