/** A binary STL is a header, which ends with the number of triangles, and then the triangles. */
export const HEADER_BYTES = 84;
export const TRIANGLE_BYTES = 50;
/** Over 3 GB. Any four characters of text read as more. */
export const MAX_FACETS = 2 ** 26;
