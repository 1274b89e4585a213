// Draws a verdict onto a plot: labelled spans, a limit, and chosen or failed points.
import { getThemeColor } from './series.js';

const LINE_HEIGHT = 15;

function drawLabel({ ctx, bbox }, text, x, y, color) {
  const left = Math.max(bbox.left, Math.min(x, bbox.left + bbox.width - ctx.measureText(text).width));
  Object.assign(ctx, { fillStyle: color, strokeStyle: getThemeColor('page'), lineWidth: 3 * devicePixelRatio });
  ctx.setLineDash([]);
  ctx.strokeText(text, left, y);
  ctx.fillText(text, left, y);
}

function strokePath(ctx, color, addPath) {
  Object.assign(ctx, { strokeStyle: color, lineWidth: 2 * devicePixelRatio });
  ctx.beginPath();
  addPath();
  ctx.stroke();
}

// spans: [{from, to, fill, label}]
function drawSpans(plot, spans) {
  const { ctx, bbox } = plot;
  const toPixelX = (x) => Math.min(bbox.left + bbox.width, plot.valToPos(x, 'x', true));
  for (const { from, to, fill } of spans) {
    ctx.fillStyle = fill;
    ctx.fillRect(toPixelX(from), bbox.top, Math.max(2 * devicePixelRatio, toPixelX(to) - toPixelX(from)), bbox.height);
  }
  spans
    .filter(({ label }) => label)
    .forEach(({ from, label }, index) => {
      drawLabel(
        plot,
        label,
        toPixelX(from) + 4 * devicePixelRatio,
        bbox.top + (index + 0.8) * LINE_HEIGHT * devicePixelRatio,
        getThemeColor('text'),
      );
    });
}

function drawLimit(plot, { value, label }) {
  const { ctx, bbox } = plot;
  const y = plot.valToPos(value, 'y', true);
  ctx.setLineDash([6 * devicePixelRatio, 4 * devicePixelRatio]);
  strokePath(ctx, getThemeColor('error'), () => {
    ctx.moveTo(bbox.left, y);
    ctx.lineTo(bbox.left + bbox.width, y);
  });
  drawLabel(plot, label, bbox.left + 4 * devicePixelRatio, y - 5 * devicePixelRatio, getThemeColor('error'));
}

// A mark with no y is drawn at the top edge, since its requests failed.
function drawMark(plot, { x, y, chosen, label }) {
  const { ctx, bbox } = plot;
  const radius = (chosen ? 9 : 6) * devicePixelRatio;
  const centerX = plot.valToPos(x, 'x', true);
  const centerY = y == null ? bbox.top : plot.valToPos(y, 'y', true);
  const color = getThemeColor(chosen ? 'success' : 'error');
  ctx.setLineDash([]);
  strokePath(ctx, color, () => {
    if (chosen) {
      ctx.arc(centerX, centerY, radius, 0, 2 * Math.PI);
    } else {
      for (const sign of [1, -1]) {
        ctx.moveTo(centerX - radius, centerY - sign * radius);
        ctx.lineTo(centerX + radius, centerY + sign * radius);
      }
    }
  });
  if (label) {
    const below = centerY + radius + LINE_HEIGHT * devicePixelRatio;
    drawLabel(plot, label, centerX - radius, below < bbox.top + bbox.height ? below : centerY - 1.5 * radius, color);
  }
}

export function drawAnnotations(plot, { spans = [], limit, marks = [] }) {
  plot.ctx.save();
  Object.assign(plot.ctx, {
    font: `600 ${12 * devicePixelRatio}px system-ui`,
    textAlign: 'left',
    textBaseline: 'alphabetic',
  });
  drawSpans(plot, spans);
  if (limit) {
    drawLimit(plot, limit);
  }
  for (const mark of marks) {
    drawMark(plot, mark);
  }
  plot.ctx.restore();
}
