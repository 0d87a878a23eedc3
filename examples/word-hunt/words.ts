/** The words that can be the secret. */
export const words: ReadonlyArray<string> = `
  actor adult agent album alert angle apple arrow badge baker beach bench berry blade blank bloom board brain
  bread brick brush cabin cable camel candy chair chalk charm chess chief child clock cloud coach coast coral
  crane cream crown dance delta diary dream dress drink eagle earth elbow fable feast fence field flame flour
  flute forge frame frost fruit ghost giant glass globe glove grain grape grass guard guest heart hedge honey
  horse hotel house ivory jewel judge juice knife label lemon light linen lunch magic maple march medal melon
  metal model money month mouse music night noble north novel nurse ocean olive onion orbit otter paint paper
  party peach pearl piano pilot plant plate point quilt radio raven river robin round royal salad scale scarf
  shade sheep shelf shirt skate smile snake sound spice spoon stage stamp steam stone storm sugar table tiger
  toast torch tower track train trick tulip uncle value voice wagon watch water whale wheat wheel world zebra`
  .trim()
  .split(/\s+/)
