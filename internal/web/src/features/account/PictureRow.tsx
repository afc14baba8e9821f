import { useMutation } from "@tanstack/react-query";
import { FileTrigger } from "react-aria-components";
import { api } from "@/api/client";
import { instanceQuery } from "@/api/instance";
import { unwrap } from "@/api/problem";
import { keys, queryClient, refresh } from "@/api/query-client";
import { useUser } from "@/api/session";
import { Button } from "@/ui/controls/Button";
import { Avatar } from "@/ui/display/Avatar";
import { formatSize } from "@/ui/files/format-size";
import { Row } from "@/ui/layout/Page";
import { attempt } from "@/ui/overlays/toasts";

/** Sets the picture, or without a file removes it. */
async function changePicture(file?: File) {
  const { max_upload } = await queryClient.ensureQueryData(instanceQuery);
  if (file && file.size > max_upload)
    throw new Error(`It is too large. A file can have up to ${formatSize(max_upload)}.`);
  // OpenAPI types raw bytes as a string. The file goes in its place, unread.
  const bytes = { headers: { "Content-Type": "application/octet-stream" }, body: "", bodySerializer: () => file };
  await (file ? unwrap(api.PUT("/api/v1/me/picture", bytes)) : unwrap(api.DELETE("/api/v1/me/picture")));
  await refresh(keys.mine);
}

export function PictureRow() {
  const { id, name, picture_id } = useUser();
  const { mutateAsync, isPending } = useMutation({ mutationFn: changePicture });
  const change = (file?: File) => attempt("Your picture was not changed", () => mutateAsync(file));
  return (
    <Row
      mark={<Avatar id={id} name={name} picture={picture_id} large />}
      name="Picture"
      detail={isPending ? "Saving…" : "Shown beside your name"}
    >
      <FileTrigger
        acceptedFileTypes={["image/png", "image/jpeg", "image/gif", "image/webp"]}
        onSelect={(chosen) => chosen?.[0] && change(chosen[0])}
      >
        <Button>Choose a picture</Button>
      </FileTrigger>
      {picture_id !== undefined && (
        <Button variant="ghost" aria-label="Remove picture" onPress={() => change()}>
          Remove
        </Button>
      )}
    </Row>
  );
}
