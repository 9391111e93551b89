// A row of tabs, one tab stop in all, with the arrow keys moving between them.

interface TabsProps {
  label: string;
  tabs: { label: string; isFlagged?: boolean }[];
  chosen: number;
  onChoose(index: number): void;
}

export function Tabs({ label, tabs, chosen, onChoose }: TabsProps) {
  function onKeyDown(event: KeyboardEvent) {
    const last = tabs.length - 1;
    const index = { ArrowLeft: chosen + last, ArrowRight: chosen + 1, Home: 0, End: last }[event.key];
    if (index === undefined) return;
    event.preventDefault();
    onChoose(index % tabs.length);
    ((event.currentTarget as HTMLElement).children[index % tabs.length] as HTMLElement).focus();
  }

  return (
    <div class="tabs" role="tablist" aria-label={label} onKeyDown={onKeyDown}>
      {tabs.map((tab, index) => (
        <button
          role="tab"
          class={tab.isFlagged ? "error" : undefined}
          aria-selected={index === chosen}
          tabIndex={index === chosen ? 0 : -1}
          onClick={() => onChoose(index)}
        >
          {tab.label}
        </button>
      ))}
    </div>
  );
}
