/** The numbers that hold where no config file sets them. Apart from the schema, which loads only with a file. */
export const DEFAULTS = {
  commitSeconds: 60,
  stopSeconds: 30,
  relatedSeconds: 10,
  notifyAfterSeconds: 15,
} as const;
