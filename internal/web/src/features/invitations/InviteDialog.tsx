import { useQuery } from "@tanstack/react-query";
import { useId, useState } from "react";
import { instanceQuery } from "@/api/instance";
import { useUser } from "@/api/session";
import type { Invitee } from "@/api/types";
import { startingRole } from "@/api/vocabulary";
import { Form } from "@/ui/controls/Form";
import { Dialog } from "@/ui/overlays/Dialog";
import { ShownSecret } from "@/ui/overlays/SecretDialog";
import { createInvitation, inviteAddresses } from "./invitations";
import { type Offer, OfferChoices, type Place } from "./OfferChoices";
import { Outcomes } from "./Outcomes";
import { linkNote } from "./words";
import "./invitations.css";

export interface InviteDialogProps {
  /** The board or team that it was opened from. Without one, the inviter chooses. */
  place?: Place;
  addresses?: string;
  onClose(): void;
}

export function InviteDialog({ place, addresses: typedBefore = "", onClose }: InviteDialogProps) {
  const { is_admin } = useUser();
  const mail = useQuery(instanceQuery).data?.mail;
  const id = useId();
  const [addresses, setAddresses] = useState(typedBefore);
  const [offer, setOffer] = useState<Offer>({ ...place, role: startingRole(!is_admin), guest: !is_admin });
  const [invitees, setInvitees] = useState<Invitee[]>();
  const [link, setLink] = useState<{ url: string; expires_at: string }>();
  const addressed = addresses.trim() !== "";

  const submit = () =>
    addressed ? inviteAddresses({ ...offer, addresses }).then(setInvitees) : createInvitation(offer).then(setLink);

  return (
    <Dialog title="Invite people" sticky={Boolean(link ?? invitees)} onClose={onClose}>
      {link ? (
        <ShownSecret label="Invitation link" value={link.url} note={linkNote(link)} onDone={onClose} />
      ) : invitees ? (
        <Outcomes invitees={invitees} onDone={onClose} />
      ) : (
        <Form
          submitLabel={!addressed ? "Create link" : mail ? "Send invitations" : "Create links"}
          onSubmit={submit}
          onCancel={onClose}
        >
          <div className="field">
            <label htmlFor={id}>Email addresses</label>
            <textarea
              id={id}
              className="input addresses"
              aria-describedby={`${id}-hint`}
              placeholder="ann@example.com, bo@example.com"
              inputMode="email"
              autoCapitalize="off"
              spellCheck={false}
              value={addresses}
              onChange={(event) => setAddresses(event.target.value)}
              autoFocus
            />
            <small id={`${id}-hint`}>
              {mail ? "Each gets a mail." : "You get a link for each, to pass on."} With none, you get one link that
              anyone can use once.
            </small>
          </div>
          <OfferChoices place={place} offer={offer} onChange={setOffer} />
        </Form>
      )}
    </Dialog>
  );
}
