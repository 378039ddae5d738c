// The baseline for dragging: React Flow's own nodes and edges, and nothing of Millrace.
import { Background, type Edge, type Node, ReactFlow, type Viewport } from '@xyflow/react';
import '@xyflow/react/dist/style.css';
import { createRoot } from 'react-dom/client';

export interface BareGraph {
  readonly nodes: Node[];
  readonly edges: Edge[];
  readonly viewport: Viewport;
  readonly width: number;
  readonly height: number;
}

declare const graph: BareGraph;

createRoot(document.body.appendChild(document.createElement('div'))).render(
  <div style={{ width: graph.width, height: graph.height }}>
    <ReactFlow defaultNodes={graph.nodes} defaultEdges={graph.edges} defaultViewport={graph.viewport} minZoom={0.1}>
      <Background gap={24} size={2} />
    </ReactFlow>
  </div>,
);
