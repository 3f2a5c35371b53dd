// Preloaded into a process, this prints its peak resident memory in kilobytes.
process.on('exit', () => process.stderr.write(String(process.resourceUsage().maxRSS)));
