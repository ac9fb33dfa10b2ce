interface Props {
  name: string;
  title: string;
  colour: string;
  isPressed: boolean;
  onClick: () => void;
}

/** A switch in the bar along the bottom of the view. */
export function Chip({ name, title, colour, isPressed, onClick }: Props) {
  return (
    <button type="button" class="chip" title={title} aria-pressed={isPressed} onClick={onClick}>
      <i class="ring" style={{ color: colour }} />
      {name}
    </button>
  );
}
