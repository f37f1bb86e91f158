// picomatch is CommonJS, and an import would run all of it when any hook starts. Most calls match no glob.
exports.loadPicomatch = () => require("picomatch");
