// What JavaScript has to say when the WebAssembly that holds the other strings cannot.

export const strings = {
  aborted: "调用已被其 signal 取消。",
  disposed: "此模型或运行结果已被释放。请重新加载或运行。",
  threshold: "阈值必须是一个数。分数的范围是 0 到 1。",
  swapRule: '每个替换都需要一条规则，例如 { type: "top-k", k: 8 }。',
  editValue: "编辑的 value 必须是“zero”“mean”，或由 model.run 返回的 Run。",
  retry: "重试",
  undrawn: "元素已隐藏、不在页面中或没有数据。请先让图示显示出来，然后重新导出。",
  noWorker: "其 worker 被拒绝；Content-Security-Policy 必须允许 worker-src blob:",
  /** @param {unknown} address */
  site: (address) => `“${address}”不是网站地址。地址必须以 http:// 或 https:// 开头。`,
  /** @param {string} cause */
  argument: (cause) => `参数有误：${cause}。类型说明见 attention-atlas.d.ts。`,
  /** @param {string} cause */
  crashed: (cause) => `引擎已停止（${cause}）。请重试；如果是内存不足，请使用更小的模型或更短的文本。`,
  /** @param {string} cause */
  notLoaded: (cause) => `Attention Atlas 无法启动（${cause}）。请检查网络连接后刷新页面，并使用较新版本的浏览器。`,
};
