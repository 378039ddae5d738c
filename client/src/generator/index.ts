export { GeneratorDialog, generatorCommands } from './entry.tsx';
