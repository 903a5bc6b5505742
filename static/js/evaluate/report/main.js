// The report as it will be printed.
document.getElementById("print").addEventListener("click", () => print());
