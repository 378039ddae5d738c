// Usage: tsx bench/designer.ts [model|browser]
import { measureBrowser } from './designer/browser.ts';
import { largeFlow } from './designer/flows.ts';
import { measureModel } from './designer/model.ts';

const [size, width] = [200, 200];
const only = process.argv[2];

console.log(`  A source of ${width} columns that feeds ${size} components; 95th percentiles`);
const flow = largeFlow(size, width);
if (only !== 'model') await measureBrowser(flow, width);
if (only !== 'browser') measureModel(flow, size, width);
