// The page's words in each language. `cadsl serve --lang` and a site put their own in its place.

export default { usual: "en", catalogs: {} };
