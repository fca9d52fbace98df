/** The same keys as the English messages. Chinese has no singular, so no `_one`. */
export type Translation<Messages> = {
  [Key in keyof Messages as Key extends `${string}_one` ? never : Key]: Messages[Key] extends string
    ? string
    : Translation<Messages[Key]>;
};
