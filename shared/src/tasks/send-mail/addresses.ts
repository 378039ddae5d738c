export interface Mailbox {
  readonly name: string;
  readonly address: string;
}

const addressPart = String.raw`[^\s\p{Cc}@<>()[\]\\,;:"]+`;
const address = `${addressPart}@${addressPart}`;
const displayName = String.raw`"(?<quoted>[^"\p{Cc}]*)"|(?<plain>[^"<>@\p{Cc}]*)`;
const mailbox = new RegExp(`^(?:(?<bare>${address})|(?:${displayName}) *<(?<enclosed>${address})>)$`, 'u');

/** Reads `a@example.com; "Lee, Ann" <ann@example.com>`. An entry that is not exactly one address is a misfit. */
export function parseMailboxes(text: string): { mailboxes: Mailbox[]; misfit?: string } {
  const entries = (text.match(/(?:"[^"]*"|[^;,])+/g) ?? []).map((entry) => entry.trim()).filter(Boolean);
  const mailboxes: Mailbox[] = [];
  for (const entry of entries) {
    const parts = mailbox.exec(entry)?.groups;
    if (!parts) return { mailboxes, misfit: entry };
    mailboxes.push({ name: (parts.quoted ?? parts.plain ?? '').trim(), address: parts.bare ?? parts.enclosed ?? '' });
  }
  return { mailboxes };
}
